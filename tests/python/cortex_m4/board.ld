/* The memory of an STM32F405, as on qemu's netduinoplus2. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x08000000, LENGTH = 1024K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 128K
}

ENTRY(reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > FLASH
  .ARM.exidx : { *(.ARM.exidx*) } > FLASH
  .data : { data_start = .; *(.data*) data_end = .; } > RAM AT > FLASH
  .bss : { *(.bss*) } > RAM
  data_in_flash = LOADADDR(.data);
  stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
