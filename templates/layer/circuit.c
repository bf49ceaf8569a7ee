static const ltlfc_circuit arithmetic = {
    ${fields}
};
