// States ask for a change; the next Update makes it.

using System;
using UnityEngine;
using UnityEngine.InputSystem;

public interface IState
{
    void Enter(CoinGame game);
    void Update(Manager manager);
    void Exit(CoinGame game);
}

public class Start : IState
{
    public void Enter(CoinGame game)
    {
        game.Screen = "start";
    }

    public void Update(Manager manager)
    {
        if (Keys.ActionPressed)
            manager.RequestNextState(States.Play);
    }

    public void Exit(CoinGame game) { }
}

public class Play : IState
{
    const float Speed = 4;

    public void Enter(CoinGame game)
    {
        game.NewRound();
        game.Screen = "play";
    }

    public void Update(Manager manager)
    {
        CoinGame game = manager.Game;
        game.Vx = Speed * Keys.Axis;
        if (Keys.JumpPressed && game.Grounded)
            game.Jump();
        if (game.TimeLeft <= 0)
            manager.RequestNextState(States.Result);
        if (Keys.DownPressed)
            manager.RequestNextState(States.Start);
        game.TimeLeft -= Time.deltaTime;
    }

    public void Exit(CoinGame game)
    {
        game.Vx = 0;
    }
}

public class Result : IState
{
    public void Enter(CoinGame game)
    {
        game.Screen = "result";
    }

    public void Update(Manager manager)
    {
        if (Keys.ActionPressed)
            manager.RequestNextState(States.Start);
    }

    public void Exit(CoinGame game) { }
}

public static class States
{
    public static readonly IState Start = new Start();
    public static readonly IState Play = new Play();
    public static readonly IState Result = new Result();
}

public class Manager
{
    IState pending;

    public CoinGame Game { get; }
    public IState Current { get; private set; }

    public Manager(CoinGame game)
    {
        Game = game;
        Current = States.Start;
    }

    public void Start()
    {
        Current.Enter(Game);
    }

    public void RequestNextState(IState state)
    {
        pending = state;
    }

    public void Update()
    {
        if (pending != null)
        {
            Current.Exit(Game);
            Current = pending;
            pending = null;
            Current.Enter(Game);
        }
        Current.Update(this);
    }
}

public class Controller : MonoBehaviour
{
    [SerializeField] CoinGame game;
    Manager manager;

    void Start()
    {
        manager = new Manager(game);
        manager.Start();
    }

    void Update()
    {
        manager.Update();
    }
}

// The parts of the game. Set them in the Inspector.
[Serializable]
public class CoinGame
{
    [SerializeField] Rigidbody2D body;
    [SerializeField] LayerMask ground;
    [SerializeField] float jumpSpeed = 6.125f;
    [SerializeField] float seconds = 3;
    [SerializeField] GameObject[] screens;

    public float TimeLeft { get; set; }
    public bool Grounded => body.IsTouchingLayers(ground);

    public float Vx
    {
        get { return body.linearVelocityX; }
        set { body.linearVelocityX = value; }
    }

    // Shows the one of the screens that has this name.
    public string Screen
    {
        set
        {
            foreach (GameObject screen in screens)
                screen.SetActive(screen.name == value);
        }
    }

    public void NewRound()
    {
        TimeLeft = seconds;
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

    public static bool DownPressed =>
        Board.downArrowKey.wasPressedThisFrame;

    public static bool ActionPressed =>
        Board.xKey.wasPressedThisFrame;
}
