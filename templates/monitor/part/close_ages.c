${fail}
s->window.open = 0u;
s->idle = 0u;
