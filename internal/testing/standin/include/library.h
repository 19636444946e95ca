// Builds a kernel's source for the processor, and loads the result.
#pragma once

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <vector>

#include "thread.h"

namespace standin {

// A file in memory. Its path also works in a child process.
struct File {
	const int fd = memfd_create("standin", MFD_CLOEXEC);

	explicit File(const std::string &contents = "") {
		if (pwrite(fd, contents.data(), contents.size(), 0) != ssize_t(contents.size())) abort();
	}
	File(const File &) = delete;
	~File() { close(fd); }

	std::string path() const { return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(fd); }

	std::string read() const {
		struct stat info;
		if (fstat(fd, &info)) abort();
		std::string contents(info.st_size, 0);
		if (pread(fd, contents.data(), contents.size(), 0) != info.st_size) abort();
		return contents;
	}
};

struct Built {
	std::string library; // empty if the build failed
	std::string log;
};

// Builds C++ that can include thread.h and what lies beside the stand-in's own
// source. Later flags override earlier ones.
inline Built build(const std::string &source, const std::vector<std::string> &flags = {}) {
	File in(source), out, log;
	std::vector<std::string> words = {
		STANDIN_COMMAND, "-std=c++17", "-O0", "-pipe", "-shared", "-fPIC", "-nostdlib", "-fvisibility=hidden", "-ffp-contract=off",
		"-fno-exceptions", "-fno-rtti", "-fno-asynchronous-unwind-tables", "-fno-stack-protector", "-fno-math-errno",
		"-fsanitize=alignment", "-fsanitize-undefined-trap-on-error"};
	words.insert(words.end(), flags.begin(), flags.end());
	words.insert(words.end(), {"-o", out.path(), "-x", "c++", in.path()});
	std::vector<char *> argv;
	for (std::string &word : words) argv.push_back(word.data());
	argv.push_back(nullptr);

	posix_spawn_file_actions_t actions;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, log.fd, STDERR_FILENO);
	pid_t child;
	int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
	posix_spawn_file_actions_destroy(&actions);
	if (error) return {"", "cannot run " + words[0]};
	int status = -1;
	while (waitpid(child, &status, 0) < 0 && errno == EINTR) {}
	return {status == 0 ? out.read() : "", log.read()};
}

// A loaded result of build. It may call the C and math libraries.
class Library {
	File file; // stays open, since the loader knows a library by its path
	void *handle;

public:
	explicit Library(const std::string &library) : file(library) {
		[[maybe_unused]] static void *math = dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL); // quicker than linking each kernel with it
		handle = dlopen(file.path().c_str(), RTLD_NOW);
	}
	~Library() {
		if (handle) dlclose(handle);
	}

	// Each returns null if there is no such thing; dlerror says why.
	void *find(const char *name) const { return handle ? dlsym(handle, name) : nullptr; }
	const Kernel *kernel() const { return (const Kernel *)find("standin_kernel"); }
};

} // namespace standin
