#include "tests/support/catch.h"
#include "tests/support/samples.h"

using namespace warplab;

namespace {

Json checked_for_hopper(const std::string& text) {
  const User user;
  user.write("hopper.toml", "architecture = 9.0");
  return user.check("matmul_tiled", text, words("--device emulated --course hopper.toml"));
}

}  // namespace

TEST_CASE("The emulator runs the record's wgmma when the class has Hopper") {
  SKIP_IF_ANY(lack_of_nvcc());
  const std::string record = kit_file("solutions/matmul_tiled/warpgroups.cu");
  CHECK(checked_for_hopper(record)["verdict"] == "accepted");

  // A stage is then refilled while products may still be reading it.
  const Json hasty = checked_for_hopper(replace_all(record, "wait_group.sync.aligned 1", "wait_group.sync.aligned 2"));
  CHECK(!finding_of(hasty, "race").is_null());
}

TEST_CASE("wmma needs a whole warp, and one pointer for it") {
  using Row = std::pair<const char*, const char*>;
  const Row row =
      GENERATE(Row{"if (threadIdx.x < 16) store_matrix_sync(p, sums, 16, mem_row_major);", "only 16 of"},
               Row{"store_matrix_sync(p + threadIdx.x / 16 * 256, sums, 16, mem_row_major);", "different pointers"});
  const std::string kernel = std::string(R"(#include <mma.h>
__global__ void probe(float* p) {
  using namespace nvcuda::wmma;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 1);
  )") + row.first + "\n}";
  const std::string launch = "float* p;\ncudaMalloc(&p, 2048);\nprobe<<<1, 32>>>(p);\ncudaFree(p);";
  const Json result = User().check("vector_add", cuda_sum(launch, kernel), words("--device emulated"));
  CHECK_HAS(finding_of(result, "undefined_behavior").dump(), row.second);
}
