# The Fortran module's tests, and the compiled programs that test_agreement.py runs.

if(UAT_SANITIZED)
  return()
endif()

foreach(language c cc)
  add_executable(evaluate_${language} evaluate/evaluate.${language})
  set_target_properties(evaluate_${language} PROPERTIES C_STANDARD 99 CXX_STANDARD 17)
  target_compile_options(evaluate_${language} PRIVATE -O0 -Wall -Wextra)
  target_link_libraries(evaluate_${language} PRIVATE uat::uat)
endforeach()

if(NOT TARGET uat::fortran)
  return()
endif()
enable_language(Fortran)

add_executable(evaluate_f90 evaluate/evaluate.f90)
target_link_libraries(evaluate_f90 PRIVATE uat::fortran)
if(UAT_RUNTIME)
  add_executable(evaluate_runtime_f90 evaluate/evaluate.f90)
  target_link_libraries(evaluate_runtime_f90 PRIVATE uat::fortran_runtime)
endif()

foreach(name module unchecked)
  add_executable(fortran_${name} fortran/${name}_test.f90)
  target_compile_options(fortran_${name} PRIVATE -O0 -std=f2008 -Wall -fcheck=bounds)
  target_link_libraries(fortran_${name} PRIVATE uat::fortran)
endforeach()
target_sources(fortran_module PRIVATE fortran/checks.f90 fortran/approximation_cases.f90
                                      fortran/fit_cases.f90 fortran/network_cases.f90)
add_test(NAME fortran_module
  COMMAND fortran_module ${PROJECT_SOURCE_DIR}/tests/python/files/format-2.safetensors)
add_test(NAME fortran_unchecked COMMAND fortran_unchecked)
target_compile_options(fortran_module PRIVATE -fsanitize=address)
target_link_options(fortran_module PRIVATE -fsanitize=address)
set_tests_properties(fortran_unchecked PROPERTIES
  PASS_REGULAR_EXPRESSION "uat_load: .*missing.safetensors" FAIL_REGULAR_EXPRESSION "went on")

if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
  add_test(NAME fortran_static_locals
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/fortran/static_locals.sh
      ${PROJECT_SOURCE_DIR}/bindings/fortran $<TARGET_FILE:uat>)
  set_tests_properties(fortran_static_locals PROPERTIES ENVIRONMENT "FC=${CMAKE_Fortran_COMPILER}")
endif()

add_test(NAME fortran_installed
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/fortran/installed.sh ${PROJECT_BINARY_DIR})
# Two installs at once would both write the build's manifest.
set_tests_properties(fortran_installed PROPERTIES
  ENVIRONMENT "FC=${CMAKE_Fortran_COMPILER}" DEPENDS installed_package)
