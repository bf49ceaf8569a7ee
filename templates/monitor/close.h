/* Ends the trace, so that the steps that still wait for something count as failures too. Call
 * ${name}_init before the next event. */
${linkage}void ${name}_close(${name}_monitor *m);
