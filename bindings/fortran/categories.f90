! The labels of a fit's categories. They are plain Fortran data, which a fit hands to the library.
module uat_category_lists
  use uat_declarations
  use uat_errors
  use uat_status_codes
  use uat_text
  implicit none
  private
  public :: uat_categories, hand_over_categories

  ! An input's labels as C strings, one after another.
  type :: category
    integer :: input = 0
    character(kind=c_char), allocatable :: letters(:)
    integer, allocatable :: starts(:)
  end type

  type :: uat_categories
    private
    type(category), allocatable :: list(:)
  contains
    procedure :: set
  end type

contains

  ! x(input, :) holds 0 for labels(1), 1 for labels(2), and so on. A later call replaces an earlier.
  recursive subroutine set(self, input, labels)
    class(uat_categories), intent(inout) :: self
    integer, intent(in) :: input
    character(*), intent(in) :: labels(:)
    type(category), allocatable :: longer(:)
    integer :: i, next
    if (.not. allocated(self%list)) allocate (self%list(0))
    allocate (longer(size(self%list) + 1))
    longer(:size(self%list)) = self%list
    associate (last => longer(size(longer)))
      last%input = input
      allocate (last%letters(sum(len_trim(labels)) + size(labels)), last%starts(size(labels)))
      next = 1
      do i = 1, size(labels)
        last%starts(i) = next
        next = next + len_trim(labels(i)) + 1
        last%letters(last%starts(i):next - 1) = transfer(to_c(labels(i)), last%letters)
      end do
    end associate
    call move_alloc(longer, self%list)
  end subroutine

  ! Gives the labels to a uat_data of so many inputs, unless stat holds a failure already.
  recursive subroutine hand_over_categories(self, data, inputs, stat, errmsg)
    type(uat_categories), intent(in) :: self
    type(c_ptr), intent(in) :: data
    integer, intent(in) :: inputs
    integer, intent(inout) :: stat
    character(*), intent(inout) :: errmsg
    integer :: i
    if (.not. allocated(self%list)) return
    do i = 1, size(self%list)
      if (stat /= UAT_OK) return
      if (no_such_input(self%list(i)%input, inputs, stat, errmsg)) return
      call finish(hand_over(self%list(i), data), stat, errmsg)
    end do
  end subroutine

  recursive integer(c_int32_t) function hand_over(it, data) result(status)
    type(category), intent(in), target :: it
    type(c_ptr), intent(in) :: data
    type(c_ptr), allocatable :: labels(:)
    integer :: i
    allocate (labels(size(it%starts)))
    do i = 1, size(labels)
      labels(i) = c_loc(it%letters(it%starts(i)))
    end do
    status = c_data_set_categories(data, it%input - 1_c_int64_t, labels, size(labels, 1, c_int64_t))
  end function
end module
