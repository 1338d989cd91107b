# Knows nothing of nvtxide.
app: ../legacy.c
	$(CC) $(CPPFLAGS) $< -o $@ $(LDFLAGS) -lnvToolsExt
