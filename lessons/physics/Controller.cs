// States decide in Update, and move in FixedUpdate.

using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.InputSystem;

public abstract class BaseState
{
    protected readonly StateMachine machine;

    protected BaseState(StateMachine machine)
    {
        this.machine = machine;
    }

    public virtual bool HasPhysics => false;

    public virtual void Enter() { }
    public virtual void Update() { }
    public virtual void FixedUpdate() { }
    public virtual void Exit() { }
}

public class StateMachine
{
    readonly Dictionary<Type, BaseState> states =
        new Dictionary<Type, BaseState>();

    public BaseState Current { get; private set; }

    public void Add(BaseState state)
    {
        states[state.GetType()] = state;
    }

    public void Initialize<T>() where T : BaseState
    {
        Current = states[typeof(T)];
        Current.Enter();
    }

    public void ChangeState<T>() where T : BaseState
    {
        if (states[typeof(T)] == Current)
            return;
        Current?.Exit();
        Current = states[typeof(T)];
        Current.Enter();
    }

    public void Update()
    {
        Current?.Update();
    }

    public void FixedUpdate()
    {
        if (Current != null && Current.HasPhysics)
            Current.FixedUpdate();
    }
}

public class Controls
{
    public Player Player { get; }
    public int Steering { get; private set; }
    public bool Jump { get; set; }

    public Controls(Player player)
    {
        Player = player;
    }

    public bool Landed()
    {
        bool rising = Jump || Player.Vy > 0;
        return Player.Grounded && !rising;
    }

    public void Read()
    {
        Steering = Keys.Axis;
        if (Keys.JumpPressed && Landed())
            Jump = true;
    }
}

public abstract class PlayerState : BaseState
{
    const float Speed = 5;
    protected readonly Controls controls;
    protected readonly Player player;

    protected PlayerState(
        StateMachine machine, Controls controls)
        : base(machine)
    {
        this.controls = controls;
        player = controls.Player;
    }

    public override void FixedUpdate()
    {
        player.Vx = Speed * controls.Steering;
    }
}

public class Idle : PlayerState
{
    public Idle(StateMachine machine, Controls controls)
        : base(machine, controls) { }

    public override void Enter()
    {
        player.Color = Color.gray;
        player.Vx = 0;
    }

    public override void Update()
    {
        if (controls.Jump)
            machine.ChangeState<Jump>();
        else if (controls.Steering != 0)
            machine.ChangeState<Walk>();
    }
}

public class Walk : PlayerState
{
    public Walk(StateMachine machine, Controls controls)
        : base(machine, controls) { }

    public override bool HasPhysics => true;

    public override void Enter()
    {
        player.Color = Color.blue;
        player.Dust = true;
    }

    public override void Update()
    {
        if (controls.Jump)
            machine.ChangeState<Jump>();
        else if (controls.Steering == 0)
            machine.ChangeState<Idle>();
    }

    public override void Exit()
    {
        player.Dust = false;
    }
}

public class Jump : PlayerState
{
    public Jump(StateMachine machine, Controls controls)
        : base(machine, controls) { }

    public override bool HasPhysics => true;

    public override void Enter()
    {
        player.Color = Color.red;
    }

    public override void Update()
    {
        if (controls.Landed())
        {
            if (controls.Steering != 0)
                machine.ChangeState<Walk>();
            else
                machine.ChangeState<Idle>();
        }
    }

    public override void FixedUpdate()
    {
        base.FixedUpdate();
        if (controls.Jump)
        {
            controls.Jump = false;
            player.Jump();
        }
    }
}

public class Controller : MonoBehaviour
{
    [SerializeField] Player player;
    Controls controls;
    StateMachine machine;

    void Start()
    {
        controls = new Controls(player);
        machine = new StateMachine();
        machine.Add(new Idle(machine, controls));
        machine.Add(new Walk(machine, controls));
        machine.Add(new Jump(machine, controls));
        machine.Initialize<Idle>();
    }

    void FixedUpdate()
    {
        machine.FixedUpdate();
    }

    void Update()
    {
        controls.Read();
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
    public float Vy => body.linearVelocityY;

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
