${fail}
s->open = 0u;
s->idle = 0u;
