// Highway prints 16-bit floats with this helper of GCC 12. The static libgcc hides its own, so it cannot be exported.
#ifdef __x86_64__
double __extendhfdf2(_Float16 value) {
  // Volatile, or the compiler would join the two steps into a call of this function.
  const volatile float wider = value;
  return wider;
}
#endif
