# The figures of docs/timing.md.
add_executable(fairness EXCLUDE_FROM_ALL fairness.cpp)
target_link_libraries(fairness PRIVATE warplab_grader)
add_dependencies(fairness warplab)
add_dependencies(solutions fairness)
