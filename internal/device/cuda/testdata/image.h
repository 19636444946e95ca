// What the stand-in for NVRTC hands to that for libcuda, in place of a cubin or PTX.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "library.h"
#include "signature.h"

// A cubin is this, and then a library for the processor.
struct Cubin {
	static constexpr unsigned long long mark = 0x6e69646e617473;
	unsigned long long magic;
	int version, target; // CUDA 12.8 is 12080, and sm_90 is 90
	int max_threads;
	size_t size;
};

// PTX is this, with a version and a target, and then the source.
constexpr char ptx_heading[] = "// stand-in PTX %d %d\n";

// Returns a cubin, or else nothing and a log.
inline std::string compile(const std::string &source, int version, int target, bool fuse, std::string &log) {
	standin::Built built = standin::build("#include \"builtins.h\"\n#line 1 \"kernel.cu\"\n" + source + "\nSTANDIN_ENTRY(throng_run)\n",
		{"-D__CUDA_ARCH__=" + std::to_string(10 * target), fuse ? "-DSTANDIN_FUSES" : "-USTANDIN_FUSES", "-w",
			"-fsanitize=signed-integer-overflow,shift-exponent,bounds"});
	log = built.log;
	if (built.library.empty()) return "";

	standin::Library library(built.library);
	if (!library.kernel()) return log = dlerror(), "";
	if (library.kernel()->shared_end - library.kernel()->shared > 48 << 10) {
		return log = "ptxas error: Entry function uses too much shared data", "";
	}
	auto signature = (const Signature *)library.find("standin_signature");
	size_t bytes = 0;
	for (int i = 0; i < signature->count; i++) bytes += (signature->parameters[i].size + 7) & ~7;
	if (bytes > (version >= 12010 && target >= 70 ? 32764u : 4096u)) return log = "Error: Formal parameter space overflowed", "";

	Cubin cubin = {Cubin::mark, version, target, 1024, built.library.size()};
	if (size_t at = source.rfind("__launch_bounds__("); at != source.npos) {
		sscanf(source.c_str() + at, "__launch_bounds__(%d", &cubin.max_threads);
	}
	return std::string((char *)&cubin, sizeof cubin) + built.library;
}
