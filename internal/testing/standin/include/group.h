// Runs a kernel's grid on the calling thread, a group at a time, with a group's
// threads as fibers. Include it in one file of a library.
//
// It is stricter than most hardware: every thread must reach the same barrier,
// shared memory starts as rubbish, and every other group runs backwards.
#pragma once

#include <signal.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>

#include "thread.h"

// Saves the registers and the stack pointer at from, and resumes what was saved
// as to. It is swapcontext without that function's system calls.
extern "C" __attribute__((visibility("hidden"))) void standin_switch(void **from, void *to);

#if defined(__x86_64__)
asm(R"(
	.pushsection .text
standin_switch:
	push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
	mov %rsp, (%rdi)
	mov %rsi, %rsp
	pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
	ret
	.popsection
)");
#else
#error "fibers are written for amd64 only"
#endif

namespace standin {

constexpr unsigned max_threads = 1024;
constexpr int rubbish = 0xA5;

// How a launch ended.
struct Outcome {
	enum Kind {
		done,
		bad_address, // includes running out of stack
		trapped,     // a division, or a check that the compiler put in
		misused,     // a barrier or a warp operation, or Thread::fail
	} kind;
	std::string why;
};

namespace group {

constexpr size_t stack_size = 1 << 20, guard_size = 1 << 20;

enum State { ready, at_barrier, at_exchange, returned };

struct Fiber {
	void *saved;
	Dim local;
	State state;
	int site;
	unsigned mask, source;
	unsigned long long value;
	Exchanged got;
};

// One launch runs at a time.
static std::mutex lock;
static Thread thread;
static Fiber fibers[max_threads];
static unsigned count, started;
static bool backwards;
static char *stacks;
static void *scheduler;
static void (*call)(void *const *);
static void *const *arguments;
static Outcome::Kind kind;
static const char *why;
static __thread __attribute__((tls_model("initial-exec"))) bool running;
static struct sigaction before[NSIG];

static unsigned in_turn(unsigned i) { return backwards ? count - 1 - i : i; }

static Fiber &enter(unsigned index) {
	thread.index = index;
	thread.local = fibers[index].local;
	return fibers[index];
}

static void leave() {
	void *never;
	standin_switch(&never, scheduler);
}

static void stop(Outcome::Kind k, const char *reason) {
	kind = k;
	why = reason;
	leave();
}

static void fail(const char *reason) { stop(Outcome::misused, reason); }

static void on_signal(int number, siginfo_t *info, void *context) {
	if (!running) {
		before[number].sa_sigaction(number, info, context); // Go's
	} else if (number == SIGSEGV || number == SIGBUS) {
		stop(Outcome::bad_address, "access to an illegal address");
	} else {
		stop(Outcome::trapped, number == SIGFPE ? "undefined division" : "misaligned access or undefined operation");
	}
}

static bool set_up() {
	stacks = (char *)mmap(nullptr, max_threads * (guard_size + stack_size), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (stacks == MAP_FAILED) abort();
	for (size_t i = 0; i < max_threads; i++) {
		if (mprotect(stacks + i * (guard_size + stack_size) + guard_size, stack_size, PROT_READ | PROT_WRITE)) abort();
	}
	struct sigaction action = {};
	action.sa_sigaction = on_signal;
	action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER; // the handler may never return
	for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigaction(number, &action, &before[number]);
	return true;
}

// Threads that never wait follow one another on one stack.
static void start_threads() {
	while (started < count) {
		Fiber &f = enter(in_turn(started++));
		call(arguments);
		f.state = returned;
	}
	leave();
}

// Returns what standin_switch would have saved on the point of calling start_threads.
static void *new_stack(size_t n) {
	// Staggered, or the tops of all stacks would compete for one set of the cache.
	void **top = (void **)(stacks + (n + 1) * (guard_size + stack_size) - n % 64 * 320);
	top[-2] = (void *)start_threads;
	return top - 8;
}

static Exchanged wait(State state, int site, unsigned long long value) {
	Fiber &f = fibers[thread.index];
	f.state = state;
	f.site = site;
	f.value = value;
	standin_switch(&f.saved, scheduler);
	return f.got;
}

static unsigned barrier(int site, bool vote) { return wait(at_barrier, site, vote).value; }

static Exchanged exchange(int site, unsigned mask, unsigned long long value, unsigned source) {
	if (!(mask >> thread.index % lanes & 1)) fail("a lane is not in the mask of its own warp operation");
	fibers[thread.index].mask = mask;
	fibers[thread.index].source = source;
	return wait(at_exchange, site, value);
}

// Completes a thread's exchange, if all whom it waits for have come to the same.
static bool release_warp(unsigned index) {
	Fiber *warp = fibers + index / lanes * lanes;
	const Fiber &f = fibers[index];
	unsigned present = 0, ballot = 0;
	for (unsigned i = 0; i < lanes && warp + i < fibers + count; i++) {
		if (!(f.mask >> i & 1) || warp[i].state == returned) continue;
		if (warp[i].state != at_exchange || warp[i].site != f.site || warp[i].mask != f.mask) return false;
		present |= 1u << i;
		ballot |= unsigned(warp[i].value != 0) << i;
	}
	for (unsigned i = 0; i < lanes; i++) {
		if (!(present >> i & 1)) continue;
		unsigned source = warp[i].source;
		warp[i].got = {source < lanes && present >> source & 1 ? warp[source].value : 0x0101010101010101ull * rubbish, ballot};
		warp[i].state = ready;
	}
	return true;
}

// Makes ready what can go on, when nothing is. It returns false if the group has ended.
static bool release() {
	unsigned in[returned + 1] = {}, votes = 0;
	bool exchanged = false;
	for (unsigned i = 0; i < count; i++) {
		in[fibers[i].state]++;
		if (fibers[i].state == at_exchange) exchanged |= release_warp(i);
	}
	if (exchanged) return true;
	if (in[returned] == count) return false;
	if (in[at_exchange]) why = "the lanes in a mask did not all reach the same warp operation";
	else if (in[returned]) why = "a thread returned while others wait at a barrier";
	for (unsigned i = 0; i < count && !why; i++) {
		if (fibers[i].site != fibers[0].site) why = "threads wait at different barriers";
		votes += fibers[i].value;
	}
	if (why) {
		kind = Outcome::misused;
		return false;
	}
	for (unsigned i = 0; i < count; i++) {
		fibers[i].got.value = votes;
		fibers[i].state = ready;
	}
	return true;
}

static void run_group() {
	started = 0;
	for (size_t n = 0; started < count && !why; n++) standin_switch(&scheduler, new_stack(n));
	while (!why && release()) {
		for (unsigned i = 0; i < count && !why; i++) {
			if (fibers[in_turn(i)].state == ready) standin_switch(&scheduler, enter(in_turn(i)).saved);
		}
	}
}

static std::string text(Dim d) { return "(" + std::to_string(d.x) + ", " + std::to_string(d.y) + ", " + std::to_string(d.z) + ")"; }

} // namespace group

// Runs a launch to its end or its first fault. A group has 1 to max_threads threads.
static Outcome run(const Kernel &kernel, Dim groups, Dim size, void *const *launch_arguments) {
	using namespace group;
	std::lock_guard<std::mutex> guard(lock);
	[[maybe_unused]] static bool once = set_up();

	thread = {{}, {}, size, groups, 0, barrier, exchange, fail};
	*kernel.self = &thread;
	call = kernel.call;
	arguments = launch_arguments;
	count = size.x * size.y * size.z;
	for (unsigned i = 0; i < count; i++) fibers[i].local = {i % size.x, i / size.x % size.y, i / size.x / size.y};
	why = nullptr;
	backwards = false;

	Dim &g = thread.group;
	for (g.z = 0; g.z < groups.z; g.z++) {
		for (g.y = 0; g.y < groups.y; g.y++) {
			for (g.x = 0; g.x < groups.x; g.x++, backwards = !backwards) {
				if (kernel.shared) memset(kernel.shared, rubbish, kernel.shared_end - kernel.shared);
				running = true;
				run_group();
				running = false;
				if (why) return {kind, std::string(why) + ", in group " + text(g) + " at thread " + text(thread.local)};
			}
		}
	}
	return {Outcome::done, ""};
}

} // namespace standin
