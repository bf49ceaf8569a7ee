const ${name}_moment moment = {is_told ? last->step : 0u};
return moment;
