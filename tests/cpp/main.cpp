#include <atomic>
#include <cstdio>
#include <cstdlib>

#include "harness.hpp"

static Test* first_test = nullptr;
static std::atomic<std::size_t> allocation_count{0};

Test::Test(const char* its_name, void (*its_body)()) noexcept
    : name(its_name), body(its_body), next(std::exchange(first_test, this)) {}

void expect(bool holds, const char* what, const char* file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: %s\n", file, line, what);
    std::exit(1);
}

std::size_t allocations() { return allocation_count; }

void* operator new(std::size_t size) {
    allocation_count++;
    void* memory = std::malloc(size == 0 ? 1 : size);
    if (!memory) std::abort();
    return memory;
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

int main() {
    EXPECT(talus::abi_version() == TALUS_ABI_VERSION);
    for (const Test* test = first_test; test; test = test->next) {
        std::printf("%s\n", test->name);
        test->body();
    }
    return 0;
}
