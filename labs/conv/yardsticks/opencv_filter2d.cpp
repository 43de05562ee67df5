// Peer: OpenCV's filter2D on one thread. It rounds halves to even, so a result may be one too low.
#include <opencv2/imgproc.hpp>

#include "conv.h"

void conv5x5(const std::uint8_t* src, int src_pitch, std::uint8_t* dst, int dst_pitch, int width, int height,
             Filter filter) {
  cv::setNumThreads(0);
  cv::Mat weights;
  cv::Mat(5, 5, CV_8S, filter.weight).convertTo(weights, CV_32F, 1.0 / (1 << filter.shift));
  // Given part of a larger picture, OpenCV takes the border from around that part.
  const cv::Mat bordered(height + 4, width + 4, CV_8UC3, const_cast<std::uint8_t*>(src), src_pitch);
  cv::Mat out(height, width, CV_8UC3, dst, dst_pitch);
  cv::filter2D(bordered(cv::Rect(2, 2, width, height)), out, -1, weights);
}
