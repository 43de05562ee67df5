# The figures of docs/timing.md and docs/emulator.md.
foreach(benchmark fairness counters)
  add_executable(${benchmark} EXCLUDE_FROM_ALL ${benchmark}.cpp)
  target_link_libraries(${benchmark} PRIVATE warplab_student)
  add_dependencies(${benchmark} warplab problems)
  add_dependencies(solutions ${benchmark})
endforeach()

# The server's figures in docs/performance.md. It starts the server as the tests do.
if(TARGET warplab_server_room)
  set(support ${PROJECT_SOURCE_DIR}/tests/support)
  add_executable(course_server EXCLUDE_FROM_ALL course_server.cpp ${support}/http.cpp ${support}/served.cpp ${support}/user.cpp)
  target_link_libraries(course_server PRIVATE warplab_server_room system::json system::sodium Threads::Threads)
  target_compile_definitions(course_server PRIVATE WARPLAB_NVCC="${WARPLAB_NVCC}")
  set_target_properties(course_server PROPERTIES UNOPTIMISED ON UNITY_BUILD ${WARPLAB_UNITY})
  add_dependencies(course_server warplab problems warplab_server)
  add_dependencies(solutions course_server)
endif()

add_subdirectory(experiments)
