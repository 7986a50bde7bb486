#pragma once

#include "Components/SceneComponent.h"
#include "TalusGroundProvider.h"

#include "GroundComponent.generated.h"

UCLASS()
class UGroundComponent : public USceneComponent, public ITalusGroundProvider
{
	GENERATED_BODY()

public:
	FTalusGroundHit Answer;

	virtual FTalusGroundHit GetTalusGround_Implementation(const USceneComponent* Asker) const override
	{
		return Answer;
	}
};
