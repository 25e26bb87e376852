# Tests that need only a compiler, and so run on every platform and on the run-time alone.

if(UAT_SANITIZED OR NOT UAT_RUNTIME)
  return()
endif()

set(models ${PROJECT_SOURCE_DIR}/tests/python/files)

function(add_portable_program name source library)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 17)
  target_compile_definitions(${name} PRIVATE UAT_MODELS="${models}")
  target_link_libraries(${name} PRIVATE ${library})
  if(NOT MSVC)
    target_compile_options(${name} PRIVATE -O0 -Wall -Wextra -pedantic)
    target_link_libraries(${name} PRIVATE m)
  endif()
  if(MINGW)
    target_link_options(${name} PRIVATE -static)
  endif()
endfunction()

# The name is UNUSUAL_PATH of results.h.
set(alone ${CMAKE_CURRENT_BINARY_DIR}/alone)
configure_file(${models}/format-1.safetensors "${alone}/modèle 模型 📈.safetensors" COPYONLY)

add_portable_program(runtime_shared runtime_test.c uat::runtime)
add_portable_program(runtime_static runtime_test.c uat::runtime_static)
add_portable_program(runtime_early_load early_load_test.cc uat::runtime_static)
foreach(name runtime_shared runtime_static runtime_early_load)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${alone})
endforeach()
foreach(simd avx2 baseline)
  add_test(NAME runtime_${simd} COMMAND runtime_shared WORKING_DIRECTORY ${alone})
  set_tests_properties(runtime_${simd} PROPERTIES ENVIRONMENT UAT_SIMD=${simd})
endforeach()

add_portable_program(exchange_runtime exchange.c uat::runtime)
if(UAT_RUNTIME_ONLY)
  return()
endif()

add_portable_program(exchange_full exchange.c uat::uat)
add_test(NAME exchange_write COMMAND exchange_full write)
add_test(NAME runtime_matches_library COMMAND exchange_runtime same)
set_tests_properties(exchange_write PROPERTIES FIXTURES_SETUP written)
set_tests_properties(runtime_matches_library PROPERTIES FIXTURES_REQUIRED written)

# On Linux, tests/docs runs these.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  foreach(example approximate.c fit.c xor.c sine.cc)
    string(MAKE_C_IDENTIFIER example_${example} name)
    add_portable_program(${name} ${PROJECT_SOURCE_DIR}/docs/examples/${example} uat::uat)
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
endif()
