const ltlfc_engine generated_engine = LTLFC_ENGINE(&compiled_automaton);

${arrays}
const ltlfc_automaton spec_automaton = {
    ${automaton}
    ${edges}
};
