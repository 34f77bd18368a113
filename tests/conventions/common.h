#ifdef __AMDGCN__
#define AT(type, offset) (*(type __attribute__((address_space(5))) *)(unsigned)(BASE + offset))
#else
#define AT(type, offset) (*(type *)(BASE + offset))
#endif

#ifdef WINDOWS
#define ABI __attribute__((ms_abi))
#define VA_LIST __builtin_ms_va_list
#define VA_START __builtin_ms_va_start
#else
#define ABI
#define VA_LIST __builtin_va_list
#define VA_START __builtin_va_start
#endif

#ifdef __x86_64__
#define QUAD __float128
#else
#define QUAD long double
#endif
