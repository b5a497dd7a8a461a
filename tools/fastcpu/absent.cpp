// What the pinned llama.cpp refers to, and a tab has no use for. wllama's glue does the same for the rest of that kind.
#include <stdexcept>

#include "fit.h"

common_params_fit_status common_fit_params(const std::vector<std::string> &, llama_model_params *, llama_context_params *, float *,
                                           llama_model_tensor_buft_override *, size_t *, uint32_t, const common_fit_extra_model *, ggml_log_level) {
    return COMMON_PARAMS_FIT_STATUS_FAILURE; // leaves the settings as the page gave them
}

std::string common_get_default_local_path(const std::string &) { throw std::runtime_error("this build downloads nothing"); }

namespace httplib {
void hosted_at(const std::string &, std::vector<std::string> &) {} // no host has an address
}
