! Calls NVTX through bind(C), with attributes of version 1 whose unused fields are not set.
program ranges
    use iso_c_binding
    implicit none

    type, bind(C) :: attributes
        integer(c_int16_t) :: version = 1, size = 48
        integer(c_int) :: category = 0, color_type = 1, color, payload_type = 0, reserved
        integer(c_int64_t) :: payload
        integer(c_int) :: message_type = 1
        type(c_ptr) :: message
    end type

    interface
        subroutine push(name) bind(C, name="nvtxRangePushA")
            import :: c_char
            character(kind=c_char) :: name(*)
        end subroutine
        subroutine push_attributes(event) bind(C, name="nvtxRangePushEx")
            import :: attributes
            type(attributes) :: event
        end subroutine
        subroutine pop() bind(C, name="nvtxRangePop")
        end subroutine
    end interface

    type(attributes) :: event
    character(kind=c_char, len=6), target :: inner = "inner"//c_null_char

    call push("outer"//c_null_char)
    event%color = 255
    event%message = c_loc(inner)
    call push_attributes(event)
    call pop()
    call pop()
end program
