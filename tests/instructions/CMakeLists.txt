# The cases register themselves, so they are linked as objects.
file(GLOB families CONFIGURE_DEPENDS families/*.cpp)
add_library(instruction_cases OBJECT EXCLUDE_FROM_ALL cases.cpp forms.cpp operands.cpp recording.cpp ${families})
target_link_libraries(instruction_cases PRIVATE warplab_options)
set_target_properties(instruction_cases PROPERTIES UNOPTIMISED ON UNITY_BUILD ${WARPLAB_UNITY} UNITY_BUILD_MODE GROUP)
file(GLOB forms CONFIGURE_DEPENDS families/*_forms.cpp)
set_source_files_properties(cases.cpp forms.cpp operands.cpp recording.cpp ${forms} PROPERTIES UNITY_GROUP forms)

if(WARPLAB_NVCC)
  add_executable(record_instructions EXCLUDE_FROM_ALL recorder.cpp real_gpu.cpp
                                     ${PROJECT_SOURCE_DIR}/grader/emulator/arithmetic/small_floats.cpp)
  target_link_libraries(record_instructions PRIVATE instruction_cases cuda_headers ${CMAKE_DL_LIBS})
  set_target_properties(record_instructions PROPERTIES UNOPTIMISED ON)
endif()
