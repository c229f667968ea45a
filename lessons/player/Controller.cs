// A class for each state, and a machine to swap them.

using System;
using UnityEngine;
using UnityEngine.InputSystem;

public abstract class State
{
    protected const float Speed = 5;
    protected readonly Player player;

    protected State(Player player)
    {
        this.player = player;
    }

    public virtual void Enter() { }

    // Choose the next state, if it is time.
    public abstract void Update(StateMachine machine);

    // Do this frame's work.
    public abstract void Act();

    public virtual void Exit() { }
}

public class Idle : State
{
    public Idle(Player player) : base(player) { }

    public override void Enter()
    {
        player.Color = Color.gray;
    }

    public override void Update(StateMachine machine)
    {
        if (!player.Grounded)
            machine.TransitionTo(machine.Jump);
        else if (player.Moving)
            machine.TransitionTo(machine.Walk);
    }

    public override void Act()
    {
        player.Vx = Speed * Keys.Axis;
        if (Keys.JumpPressed)
            player.Jump();
    }
}

public class Walk : State
{
    public Walk(Player player) : base(player) { }

    public override void Enter()
    {
        player.Color = Color.blue;
        player.Dust = true;
    }

    public override void Update(StateMachine machine)
    {
        if (!player.Grounded)
            machine.TransitionTo(machine.Jump);
        else if (!player.Moving)
            machine.TransitionTo(machine.Idle);
    }

    public override void Act()
    {
        player.Vx = Speed * Keys.Axis;
        if (Keys.JumpPressed)
            player.Jump();
    }

    public override void Exit()
    {
        player.Dust = false;
    }
}

public class Jump : State
{
    public Jump(Player player) : base(player) { }

    public override void Enter()
    {
        player.Color = Color.red;
    }

    public override void Update(StateMachine machine)
    {
        if (player.Grounded)
        {
            if (player.Moving)
                machine.TransitionTo(machine.Walk);
            else
                machine.TransitionTo(machine.Idle);
        }
    }

    public override void Act()
    {
        player.Vx = Speed * Keys.Axis;
    }
}

public class StateMachine
{
    public State Idle { get; }
    public State Walk { get; }
    public State Jump { get; }
    public State Current { get; private set; }

    public StateMachine(Player player)
    {
        Idle = new Idle(player);
        Walk = new Walk(player);
        Jump = new Jump(player);
        Current = Idle;
    }

    public void Start()
    {
        Current.Enter();
    }

    public void TransitionTo(State state)
    {
        Current.Exit();
        Current = state;
        state.Enter();
    }

    public void Update()
    {
        Current.Update(this);
        Current.Act();
    }
}

public class Controller : MonoBehaviour
{
    [SerializeField] Player player;
    StateMachine machine;

    void Start()
    {
        machine = new StateMachine(player);
        machine.Start();
    }

    void Update()
    {
        machine.Update();
    }
}

// The parts of the robot. Set them in the Inspector.
[Serializable]
public class Player
{
    [SerializeField] Rigidbody2D body;
    [SerializeField] SpriteRenderer sprite;
    [SerializeField] ParticleSystem dust;
    [SerializeField] LayerMask ground;
    [SerializeField] float jumpSpeed = 6.125f;

    public bool Grounded => body.IsTouchingLayers(ground);
    public bool Moving => Mathf.Abs(Vx) > 0.1f;

    public float Vx
    {
        get { return body.linearVelocityX; }
        set { body.linearVelocityX = value; }
    }

    public Color Color
    {
        set { sprite.color = value; }
    }

    public bool Dust
    {
        set
        {
            var emission = dust.emission;
            emission.enabled = value;
        }
    }

    public void Jump()
    {
        body.linearVelocityY = jumpSpeed;
    }
}

public static class Keys
{
    static Keyboard Board => Keyboard.current;

    public static int Axis =>
        (Board.rightArrowKey.isPressed ? 1 : 0)
        - (Board.leftArrowKey.isPressed ? 1 : 0);

    public static bool JumpPressed =>
        Board.spaceKey.wasPressedThisFrame;
}
