# For each problem, the judge's module and the library that calls the student's function. The grader is built without
# them, so that one which does not compile leaves the others working.
add_custom_target(problems ALL)

function(warplab_add_problem folder)
  get_filename_component(problem ${folder} NAME)
  file(GLOB judge_files CONFIGURE_DEPENDS ${folder}/judge*.cpp)
  file(GLOB caller CONFIGURE_DEPENDS ${folder}/call.cpp)
  if(NOT judge_files OR NOT caller)
    return()
  endif()
  add_library(judge_${problem} MODULE ${judge_files})
  target_link_libraries(judge_${problem} PRIVATE warplab_common)
  warplab_share_headers(judge_${problem} judges)
  add_library(call_${problem} STATIC ${caller})
  target_link_libraries(call_${problem} PRIVATE warplab_options)
  add_dependencies(problems judge_${problem} call_${problem})
  set_property(GLOBAL APPEND PROPERTY WARPLAB_PROBLEM_LIBRARIES judge_${problem} call_${problem})
endfunction()

file(GLOB declarations CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/labs/*/lab.toml)
foreach(declaration IN LISTS declarations)
  get_filename_component(folder ${declaration} DIRECTORY)
  warplab_add_problem(${folder})
endforeach()

# For a build without the launcher, which otherwise runs this itself.
add_custom_target(describe_labs ALL COMMAND warplab describe-labs)
add_dependencies(describe_labs problems)
