#!/bin/sh
# Prints a C file that holds the given files, as compiler/emit/embedded.h describes.
# Usage: embed.sh BUILD_DIR FILE...   Files under BUILD_DIR are named without it.
set -eu
build=$1
shift
echo '#include "emit/embedded.h"'
n=0
for file; do
    n=$((n + 1))
    printf '__asm__(".pushsection .rodata\\nstart_%s: .incbin \\"%s\\"\\n"\n' $n "$file"
    printf '        "end_%s: .byte 0\\n.popsection");\n' $n
    printf 'extern const char start_%s[], end_%s[];\n' $n $n
done
echo 'const EmbeddedFile EMBEDDED_FILES[] = {'
n=0
for file; do
    n=$((n + 1))
    printf '    {"%s", start_%s, end_%s},\n' "${file#"$build"/}" $n $n
done
echo '    {NULL, NULL, NULL},'
echo '};'
