static inline ${name}_verdict ${name}_worst(${name}_verdict a, ${name}_verdict b) {
    return (a > b) ? a : b;
}

