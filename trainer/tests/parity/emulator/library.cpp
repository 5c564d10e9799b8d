// The CUDA kernels' own source, compiled for the host.

#include <string.h>
#include <utility>

#define EXPORT extern "C" [[gnu::visibility("default")]]

#include "threads.h"

#include "platform.h"

#include "numbers.cuh"

#include "cublas.h"

// The bytes of one argument, as `Launch` has them.
struct Argument {
    unsigned long long words[2];

    template <class T> T as() const {
        static_assert(sizeof(T) <= sizeof words);
        T value;
        memcpy(&value, words, sizeof value);
        return value;
    }
};

const Argument* arguments;

struct Entry {
    const char* name;
    u32 parameters;
    void (*run)();
};

template <class... Parameters, size_t... AT> void call(void (*kernel)(Parameters...), std::index_sequence<AT...>) {
    kernel(arguments[AT].template as<Parameters>()...);
}

template <auto kernel, class... Parameters> constexpr Entry entry(const char* name, void (*)(Parameters...)) {
    return {name, sizeof...(Parameters), [] { call(kernel, std::index_sequence_for<Parameters...>()); }};
}

#define ENTRY(kernel) entry<kernel>(#kernel, kernel)

namespace in_f32 {
using Operand = F32;
#include "module.h"
} // namespace in_f32

namespace in_bf16 {
using Operand = Bf16;
#include "module.h"
} // namespace in_bf16

namespace in_f16 {
using Operand = F16;
#include "module.h"
} // namespace in_f16

// Returns the fault, if there was one.
EXPORT const char* launch(const char* name, Format format, const Index* grid, u32 threads, const Argument* given,
                          size_t count) {
    auto& entries = format == IN_F32 ? in_f32::ENTRIES : format == IN_BF16 ? in_bf16::ENTRIES : in_f16::ENTRIES;
    for (const Entry& entry : entries) {
        if (strcmp(entry.name, name) != 0) continue;
        arguments = given;
        return entry.parameters == count ? threads::run_grid(entry.run, *grid, threads) : "the arguments do not fit";
    }
    return "there is no such kernel";
}
