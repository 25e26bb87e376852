# The library through its public headers alone.
uat_add_test_program(capi_tests uat::uat)

# A target that the processor lacks falls back to the best that it has.
foreach(simd avx2 baseline)
  add_test(NAME OneRow.${simd} COMMAND capi_tests --gtest_filter=OneRow.*)
  set_tests_properties(OneRow.${simd} PROPERTIES ENVIRONMENT UAT_SIMD=${simd})
endforeach()
