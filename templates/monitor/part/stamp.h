typedef struct {
    int64_t time;
    bool set;
} ${name}_stamp;

