// Shuffles, votes, matches and reductions, in a whole warp and in half of one.
#include "tests/instructions/forms.h"

namespace warplab::instructions {
namespace {

void add_warp_forms(Cases& cases) {
  add_forms(cases, 128,
            {
                {"shfl.sync.<up,down,bfly,idx>.b32 %d|%q, %a, %b, %c, -1", "b32 pred = b32 count segment"},
                {"shfl.sync.<down,bfly,idx>.b32 %d, %a, <1,16,35>, <31,0x181f>, -1", "b32 = b32"},
                {"shfl.sync.up.b32 %d, %a, <1,5>, <0,0x1800>, -1", "b32 = b32"},
                {"mov.b32 %d, %a; shfl.sync.idx.b32 %d, %d, %b, 31, -1", "b32 = b32 lane"},
                {"mov.b32 %d, 0; @%odd shfl.sync.bfly.b32 %d, %a, 6, 31, 0xaaaaaaaa", "b32 = b32"},
                {"vote.sync.<all,any,uni>.pred %d, <,!>%a, -1", "pred = vote"},
                {"vote.sync.ballot.b32 %d, <,!>%a, -1", "b32 = vote"},
                {"mov.pred %d, %a; @!%odd vote.sync.<all,any,uni>.pred %d, %a, 0x55555555", "pred = vote"},
                {"mov.b32 %d, 0; @%odd vote.sync.ballot.b32 %d, %a, 0xaaaaaaaa", "b32 = vote"},
                {"match.any.sync.b$ %d, %a, -1", "b32 = same$", "32 64"},
                {"match.all.sync.b$ %d|%q, %a, -1", "b32 pred = same$", "32 64"},
                {"mov.b32 %d, 0; @!%odd match.<any,all>.sync.b32 %d, %a, 0x55555555", "b32 = same32"},
                {"redux.sync.<add,min,max>.$ %d, %a, -1", "$ = $", "u32 s32"},
                {"redux.sync.<and,or,xor>.b32 %d, %a, -1", "b32 = same32"},
                {"mov.b32 %d, 0; @%odd redux.sync.add.s32 %d, %a, 0xaaaaaaaa", "b32 = s32"},
                {"bar.warp.sync -1; activemask.b32 %d", "b32 = b32"},
                {"mov.b32 %d, 0; bar.warp.sync -1; @%a activemask.b32 %d", "b32 = vote"},
                {"mov.u32 %d, %<laneid,lanemask_eq,lanemask_lt,lanemask_le,lanemask_gt,lanemask_ge>", "b32 = b32"},
            });
}

const Family warp_forms_family(add_warp_forms);

}  // namespace
}  // namespace warplab::instructions
