// Builds and runs the body of a kernel, for the tests of the shared headers.
#include "group.h"
#include "library.h"

// Returns the length of the message, which is empty if all went well.
extern "C" size_t example(const char *body, unsigned groups, unsigned size, int *out, char *message, size_t room) {
	standin::Built built = standin::build(std::string(R"(
		#include "thread.h"
		using standin::self;
		static void kernel(int *out, unsigned i) {)") + body + R"(}
		static void call(void *const *arguments) { kernel((int *)arguments[0], self->index); }
		STANDIN_EXPORT(call))");
	if (built.library.empty()) return built.log.copy(message, room);
	standin::Library library(built.library);
	if (!library.kernel()) return std::string(dlerror()).copy(message, room);
	void *arguments[] = {out};
	return standin::run(*library.kernel(), {groups, 1, 1}, {size, 1, 1}, arguments).why.copy(message, room);
}
