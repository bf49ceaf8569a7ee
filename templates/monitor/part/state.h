typedef struct {
    ${members}
} ${name}_state_${part};

