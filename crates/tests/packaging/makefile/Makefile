# Knows nothing of nvtxide.
all: app header-only-app

app: ../legacy.c
	$(CC) $(CPPFLAGS) $< -o $@ $(LDFLAGS) -lnvToolsExt

header-only-app: ../app.c
	$(CC) $(CPPFLAGS) $< -o $@ $(LDFLAGS) -ldl
