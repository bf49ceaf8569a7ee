${name}_verdict verdict;
${worst}
bool accepted = !m->out_of_range && (verdict <= ${NAME}_SATISFIED_SO_FAR);
${plays}
return accepted;
