// What a kernel that is built for the processor sees of its group. This file
// includes nothing, since it is compiled again with every kernel.
#pragma once

// Declares a variable that a group shares.
#define STANDIN_SHARED static __attribute__((section("standin_shared")))

// Exports a kernel, given a function that calls it with the arguments of a launch.
#define STANDIN_EXPORT(call)                                                                        \
	extern "C" __attribute__((weak, visibility("hidden"))) char __start_standin_shared[];           \
	extern "C" __attribute__((weak, visibility("hidden"))) char __stop_standin_shared[];            \
	extern "C" __attribute__((visibility("default"))) const standin::Kernel standin_kernel = {      \
		call, &standin::self, __start_standin_shared, __stop_standin_shared};

namespace standin {

constexpr unsigned lanes = 32; // in a warp

struct Dim {
	unsigned x, y, z;
};

// What the lanes of a warp get when they meet.
struct Exchanged {
	unsigned long long value; // of the source lane; rubbish if that took no part
	unsigned ballot;          // the lanes whose values were not 0
};

// The thread that is running. A site is any number that tells calls apart, such as a line.
struct Thread {
	Dim local, group, size, groups;
	unsigned index; // in the group, x fastest

	// Waits for the whole group, and returns how many of its threads voted.
	unsigned (*barrier)(int site, bool vote);
	// Waits for the lanes in mask, apart from those that have returned or do not exist.
	Exchanged (*exchange)(int site, unsigned mask, unsigned long long value, unsigned source);
	// Ends the launch.
	void (*fail)(const char *why);
};

struct Kernel {
	void (*call)(void *const *arguments);
	const Thread **self;
	char *shared, *shared_end;
};

static __attribute__((unused)) const Thread *self;

} // namespace standin
