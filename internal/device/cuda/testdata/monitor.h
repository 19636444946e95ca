// How tests steer and watch either stand-in.
//
// STANDIN_CUDA_FAIL="FUNCTION N CODE" makes the Nth call of a function, counted
// from 1, return a code. STANDIN_CUDA_VERBOSE=1 also prints each violation.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#define EXPORT extern "C" __attribute__((visibility("default")))

static long setting(const char *name, long otherwise) {
	const char *text = getenv(name);
	return text ? atol(text) : otherwise;
}

static std::mutex lock; // held by every call

static struct Monitor {
	std::map<std::string, long> counts; // of calls by function, of all as "*", and of "live" objects
	std::string violations;
	char failing[64] = "";
	long nth = 0;
	int code = 0;

	Monitor() {
		if (const char *text = getenv("STANDIN_CUDA_FAIL")) sscanf(text, "%63s %ld %d", failing, &nth, &code);
	}

	// Counts a call, and returns the code with which it is to fail, or 0.
	int called(const char *function) {
		counts["*"]++;
		counts[function]++;
		return !strcmp(failing, function) && counts[function] == nth ? code : 0;
	}

	// Notes a mistake that a real driver may or may not notice.
	void violate(const std::string &what) {
		violations += what + "\n";
		if (setting("STANDIN_CUDA_VERBOSE", 0)) fprintf(stderr, "stand-in: violation: %s\n", what.c_str());
	}
} monitor;

static void reset();

// Reads the settings again, and forgets all else.
EXPORT void standin_reset() {
	std::lock_guard<std::mutex> guard(lock);
	monitor = Monitor();
	reset();
}

EXPORT long standin_count(const char *name) {
	std::lock_guard<std::mutex> guard(lock);
	return monitor.counts[name];
}

// Returns the violations since the last call.
EXPORT const char *standin_violations() {
	static std::string taken;
	taken = std::exchange(monitor.violations, "");
	return taken.c_str();
}

// Takes the place of any function, so that a benchmark sees only its caller.
EXPORT int standin_nothing() { return 0; }
