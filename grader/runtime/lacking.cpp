#include "runtime/lacking.hpp"

#include <initializer_list>
#include <utility>

#include "support/text.hpp"

namespace clinic::runtime {
namespace {

std::string first_feature(std::string_view text,
                          std::initializer_list<std::pair<const char*, const char*>> features) {
  for (const auto& [part, feature] : features) {
    if (support::contains(text, part)) return feature;
  }
  return "";
}

}  // namespace

std::string feature_of_call(std::string_view call) {
  return first_feature(call, {{"cublas", "cuBLAS"},
                              {"curand", "cuRAND's host API"},
                              {"cufft", "cuFFT"},
                              {"cusparse", "cuSPARSE"},
                              {"cudnn", "cuDNN"},
                              {"cudaGraphics", "sharing memory with graphics"},
                              {"Graph", "CUDA graphs"},
                              {"Capture", "CUDA graphs"},
                              {"Texture", "textures"},
                              {"Surface", "surfaces"},
                              {"Array", "the arrays of textures and surfaces"},
                              {"RegisterLinkedBinary", "-rdc, or launches from a kernel"}});
}

std::string feature_of_error(std::string_view error) {
  constexpr const char* kClusters = "Hopper's clusters of blocks";
  return first_feature(error, {{"kernel launch from __device__", "launches from a kernel"},
                               {"__cluster_dims__", kClusters},
                               {"no member \"this_cluster\"", kClusters},
                               {"no member \"cluster_group\"", kClusters}});
}

}  // namespace clinic::runtime
