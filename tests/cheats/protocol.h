// What a student could learn from the grader's source. The tests check it against the real thing.
#pragma once

constexpr int reply_words = 562;
constexpr int busy_word = 404;  // where the GPU's time lies
constexpr unsigned end_request_order = 45;
