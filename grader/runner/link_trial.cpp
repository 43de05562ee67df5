// Stands in for a problem and a student's file, so that the launcher can try whether a prebuilt runner links.
namespace warplab {

struct Arguments;

void call_lab(const Arguments& /*arguments*/) {}

}  // namespace warplab
