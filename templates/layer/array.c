static const ${type} ${name}[] = {
    ${items}
};

