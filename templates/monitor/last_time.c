#ifdef __cplusplus
const ${name}_moment moment = {is_told ? last->step : 0u, is_told ? last->time : 0};
return moment;
#else
/* On Cortex-M0, to return a variable would call memcpy. */
return (${name}_moment){is_told ? last->step : 0u, is_told ? last->time : 0};
#endif
