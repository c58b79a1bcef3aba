"""What compiled code is built from: the compiler's settings, vector lanes, small matrices."""
