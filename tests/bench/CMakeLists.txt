# The compiled parts of the benchmark, which run.py drives. Only the target `bench` builds them,
# so the tests need no Eigen.

add_executable(bench_one_row EXCLUDE_FROM_ALL one_row.cc eigen_network.cc)
# Eigen is looked for only when this is compiled, as it may be installed after CMake has run.
set_source_files_properties(eigen_network.cc PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native;-DNDEBUG")

add_executable(bench_memory EXCLUDE_FROM_ALL memory.cc)

add_executable(bench_solve EXCLUDE_FROM_ALL solve.cc)

add_executable(bench_rates EXCLUDE_FROM_ALL rates.cc)
target_link_libraries(bench_rates PRIVATE uat_core)

# It times the shared library, and looks inside the model with the core.
add_executable(bench_pieces EXCLUDE_FROM_ALL pieces.cc)
target_link_libraries(bench_pieces PRIVATE uat_core uat::uat)

add_executable(bench_error_bars EXCLUDE_FROM_ALL error_bars_speed.cc)
target_link_libraries(bench_error_bars PRIVATE uat_core uat::uat)

add_custom_target(bench DEPENDS bench_rates bench_pieces bench_error_bars)
foreach(program bench_one_row bench_memory bench_solve)
  target_compile_features(${program} PRIVATE cxx_std_20)
  target_include_directories(${program} PRIVATE ..)
  target_link_libraries(${program} PRIVATE uat::uat)
  add_dependencies(bench ${program})
endforeach()

if(NOT UAT_RUNTIME)
  return()
endif()
# It opens both libraries itself.
add_executable(bench_runtime EXCLUDE_FROM_ALL runtime.cc)
target_compile_features(bench_runtime PRIVATE cxx_std_20)
target_include_directories(bench_runtime PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(bench_runtime PRIVATE UAT_FULL="$<TARGET_FILE:uat>"
                                                 UAT_RUNTIME="$<TARGET_FILE:uat_runtime>")
target_link_libraries(bench_runtime PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(bench_runtime uat uat_runtime)
add_dependencies(bench bench_runtime)
