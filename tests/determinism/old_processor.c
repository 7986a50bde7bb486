// old_processor FUNCTION...: linked to the fast build, and run on a processor without AVX2.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "talus.h"

int main(int argc, char** argv) {
    if (talus_abi_version() != TALUS_ABI_VERSION) return 1;
    for (int i = 1; i < argc; i++) {
        // A refusal reads no argument.
        union {
            void* object;
            TalusStatus (*function)(void);
        } symbol = {dlsym(RTLD_DEFAULT, argv[i])};
        if (symbol.function() != TALUS_STATUS_SYSTEM || !strstr(talus_last_error(), "AVX2")) {
            fprintf(stderr, "%s was not refused: %s\n", argv[i], talus_last_error());
            return 1;
        }
    }
    return 0;
}
