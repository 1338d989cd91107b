extern "C" void step();

int main() { step(); }
