/* Starts an emulated Cortex-M4, calls run, and prints through Arm's semihosting calls. */
#include <stdint.h>

void run(void);
void print(float value);
void reset(void);

extern uint32_t data_start[], data_end[], data_in_flash[], stack_top[];

enum { WRITE_TEXT = 0x04, EXIT = 0x18, FINISHED = 0x20026, FAILED = 0x20023 };

static void call_host(uintptr_t operation, uintptr_t argument) {
  __asm__ volatile("mov r0, %0; mov r1, %1; bkpt 0xab"
                   :
                   : "r"(operation), "r"(argument)
                   : "r0", "r1", "memory");
}

/* A line with the value's bits in hexadecimal. */
void print(float value) {
  const union {
    float value;
    uint32_t bits;
  } both = {value};
  char line[10];
  for (int i = 0; i < 8; ++i) line[i] = "0123456789abcdef"[(both.bits >> (28 - 4 * i)) & 15];
  line[8] = '\n';
  line[9] = '\0';
  call_host(WRITE_TEXT, (uintptr_t)line);
}

/* The emulator's memory starts as zeros, so .bss needs no clearing. */
void reset(void) {
  volatile uint32_t* const coprocessor_access = (volatile uint32_t*)0xE000ED88;
  *coprocessor_access |= 0xFU << 20; /* turns the floating-point unit on */
  __asm__ volatile("dsb; isb");
  const volatile uint32_t* from = data_in_flash;
  for (uint32_t* to = data_start; to < data_end; ++to) *to = *from++;
  run();
  call_host(EXIT, FINISHED);
}

static void fault(void) { call_host(EXIT, FAILED); }

__attribute__((section(".vectors"), used)) static const struct {
  uint32_t* stack;
  void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
