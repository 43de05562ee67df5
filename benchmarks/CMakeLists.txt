# The figures of docs/timing.md and docs/emulator.md.
foreach(benchmark fairness counters)
  add_executable(${benchmark} EXCLUDE_FROM_ALL ${benchmark}.cpp)
  target_link_libraries(${benchmark} PRIVATE warplab_student)
  add_dependencies(${benchmark} warplab)
  add_dependencies(solutions ${benchmark})
endforeach()

add_subdirectory(experiments)
