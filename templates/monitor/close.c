${linkage}void ${name}_close(${name}_monitor *m) {
    ${close}
}

