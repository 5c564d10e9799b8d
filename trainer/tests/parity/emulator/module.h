// The kernels for one type of operand, by name.

#include "operations.cuh"

#include "faulty.h"

const Entry ENTRIES[] = {
    ENTRY(activate), ENTRY(activate_backward), ENTRY(adam), ENTRY(add_norm), ENTRY(add_norm_backward), ENTRY(add_parts),
    ENTRY(look_up), ENTRY(look_up_backward), ENTRY(pad_heads), ENTRY(pool), ENTRY(pool_backward),
    ENTRY(round_for_product), ENTRY(softmax), ENTRY(softmax_backward), ENTRY(sum_squares), ENTRY(unpad_heads),

    ENTRY(lacks_a_barrier_after_writing), ENTRY(lacks_a_barrier_before_writing), ENTRY(leaves_before_a_barrier),
    ENTRY(reads_past_the_end), ENTRY(reads_unwritten_shared_memory), ENTRY(shuffles_with_half_a_warp),
    ENTRY(wrong_add_parts), ENTRY(wrong_round_for_product), ENTRY(wrong_softmax), ENTRY(wrong_sum_squares),
};
